#define LOOSE 1 + 2
#define ROW(i) i * 10
#define COLUMN(i) ((i) * 10)
#define STRINGIFY(x) #x
#define PASTE(x) x##0
#define STATUS (port + 1)
#define COPY(x) ({ typeof(x) copy; copy = (x); copy; })

volatile int port;
_Atomic int counter;
struct flags { int level : 3; } flags;

void use(int, ...);

void keep(int n, const int limit)
{
    use(2 * LOOSE);
    use(LOOSE * 0);
    use(ROW(1 + n));
    use(ROW(1 + 2));
    use(STRINGIFY(1 + 2));
    use(PASTE(1 + 2));
    use(STATUS - STATUS);
    use((counter + 1) * 0);
    use(__COUNTER__ - __COUNTER__);
    use(sizeof(flags.level + 0));
    use(COPY(flags.level + 0));
    use(COPY(limit * 1));
    use(1 +
#ifdef LARGE
        2 +
#endif
        3);
}

void simplify(int n)
{
    use(COLUMN(1 + n), COLUMN(1 + 2), COPY(n + 0));
    use(flags.level + 0);
}
