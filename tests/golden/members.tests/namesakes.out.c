typedef struct buffer { union { int length; char bytes[4]; }; } buffer;
struct text { int len; struct buffer inner; };

struct buffer table[] = { { .length = 1 } };
struct text greeting = { .len = 2, .inner = { .length = 3 }, .inner.length = 4 };

int total(const buffer *pointer, struct text text, int len) {
    return pointer->length + text.len + text.inner.length + len + offsetof(struct buffer, length) + (buffer){ .length = 5 }.length;
}
