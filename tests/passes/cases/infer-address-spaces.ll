target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [4 x i32] poison

; has: store i32 7, ptr addrspace(3) %p
; lacks: addrspacecast
define void @group(ptr addrspace(3) %p) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  store i32 7, ptr %flat
  ret void
}

; has: load i32, ptr addrspace(3)
define i32 @element(ptr addrspace(3) %p, i64 %i) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  %at = getelementptr inbounds i32, ptr %flat, i64 %i
  %r = load i32, ptr %at
  ret i32 %r
}

; has: load i32, ptr addrspace(1)
define i32 @chosen(i1 %c, ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  %b = addrspacecast ptr addrspace(1) %q to ptr
  %at = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %at
  ret i32 %r
}

; unchanged
define i32 @mixed(i1 %c, ptr addrspace(3) %p, ptr %q) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  %at = select i1 %c, ptr %flat, ptr %q
  %r = load i32, ptr %at
  ret i32 %r
}

; lacks: addrspacecast
define i32 @constant() {
  %r = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 4)
  ret i32 %r
}

; unchanged
define void @volatile(ptr addrspace(3) %p) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  store volatile i32 7, ptr %flat
  ret void
}
