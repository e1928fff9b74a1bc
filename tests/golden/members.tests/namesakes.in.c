typedef struct buffer { union { int len; char bytes[4]; }; } buffer;
struct text { int len; struct buffer inner; };

struct buffer table[] = { { .len = 1 } };
struct text greeting = { .len = 2, .inner = { .len = 3 }, .inner.len = 4 };

int total(const buffer *pointer, struct text text, int len) {
    return pointer->len + text.len + text.inner.len + len + offsetof(struct buffer, len) + (buffer){ .len = 5 }.len;
}
