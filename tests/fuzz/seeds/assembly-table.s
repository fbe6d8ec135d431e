	.text
	.globl	pick
	.type	pick,@function
pick:
	.cfi_startproc
	movl	%edi, %eax
	leaq	.Ltable(%rip), %rcx
	movzwl	(%rcx,%rax,2), %eax
1:	retq
	.cfi_endproc
	.set	width, (4 << 1) - 6
	.section	.rodata,"a",@progbits
	.p2align	1
.Ltable:
	.short	1, -1, width
	.asciz	"a\n\101"
	.fill	2, 4, 7
	.uleb128 1b - pick
