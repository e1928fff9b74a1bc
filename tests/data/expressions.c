/* Each argument of `probe` has a known type, on which the compiler must agree. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define HEADER struct node *next; unsigned char mark
#define cast(to, value) ((to)(value))
#define smaller(a, b) ({ __typeof__(a) first = (a); first < (b) ? first : (b); })
#define FIELD(name) node->name##_count
#define COUNTER(name) unsigned long name = 0
#define LARGEST(of) ((of)-1)

typedef struct node {
    HEADER;
    char name[8];
    unsigned flag : 1;
    long use_count;
    union { float real; short whole[2]; };
    int (*compare)(const void *, const void *);
} node_t;
typedef int row[3];
#define __checked
typedef unsigned __checked flags_t;
static COUNTER(total);
typedef struct { double x; } point, *point_handle;
enum colour { RED, GREEN };

static const char greeting[] = "hello\n";
extern row table[];
static node_t *find(const char *name);

long old_style(count, text) short count; char text[];
{
    probe(count, text, -count);
}

void all(const node_t *fixed, node_t *node, row given, point_handle at, enum colour colour, uint8_t byte, size_t size)
{
    probe(1, 1u, 2147483648, 0xffffffff, 1ull, 1.0, 1.0f, 'a', "a\tb" "c", L"wide", greeting, RED);
    probe(node->next->mark, &fixed->use_count, fixed->name, node->whole[1], node->real, node->flag + 1, *node);
    probe(given, table[1], *table[1], &table[1], at->x, find, find("a")->name + 1, node->compare(0, 0), 1[given]);
    probe(byte + byte, ~byte, size - 1, 1u + 1L, 1ul + 1ll, byte << size, size * 1.0f, colour + 1, node - fixed, !node);
    probe(size ? node : NULL, size ? node : fixed, size ? byte : 1.0, size ? "a" : "bc", (size, greeting), byte++, byte += 1);
    probe(cast(char *, node), cast(size_t, 1), smaller(byte, size), FIELD(use), LARGEST(uint8_t), sizeof *node, (point){0});
    probe(strlen("a"), stdin, errno, EOF, INT_MAX, SIZE_MAX, UINT64_C(1), offsetof(node_t, name), isdigit(1), stdout == 0);
    probe(_Generic(byte, int: 1, unsigned char: 1.0, default: "a"), __func__, __LINE__, sqrt(2), time(0) - 1);
    {
        struct node { char next; } *node = 0;
        COUNTER(byte);
        probe(node->next, byte, total, (flags_t)1 + 1);
    }
}
