void run(void) {
#pragma acme timed(42)
    work();
}
