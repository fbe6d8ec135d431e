// Compiled by clang and llc in the tests. Each function's lowering must be proved.
struct D {
    ~D();
};
void f(int);
struct E {
    int x;
};
int catches(int x) {
    try {
        f(x);
    } catch (E &e) {
        return e.x;
    } catch (...) {
        return -1;
    }
    return 0;
}
void cleans_up(int x) {
    D d;
    f(x);
    f(x + 1);
}
void throws(int x) {
    if (x) throw E{x};
}
int catches_in_a_loop(int n) {
    int s = 0;
    for (int i = 0; i < n; i++) try {
            D d;
            f(i);
        } catch (E &) {
            s++;
        } catch (int v) {
            s += v;
        }
    return s;
}
void terminates() noexcept { f(1); }
