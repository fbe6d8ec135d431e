// What a C++ front end makes much of: virtual calls, exceptions, atomics and vectors.
typedef int Lanes __attribute__((vector_size(16)));

struct Shape {
    virtual ~Shape() {}
    virtual long double area() const = 0;
};

struct Square : virtual Shape {
    int side : 7;
    long double area() const override { return side * side; }
};

struct Guard {
    ~Guard();
};

int calls;
void risky(Shape &shape);

template <typename T> T twice(T value) { return value + value; }

int measure(int *counter, Lanes lanes) {
    static Square square;
    try {
        Guard guard;
        risky(square);
    } catch (const Square &caught) {
        return caught.side;
    } catch (...) {
        throw;
    }
    for (int i = 0; i < calls; i++) __atomic_fetch_add(counter, twice(lanes)[i & 3], __ATOMIC_ACQ_REL);
    return (int)square.area();
}
