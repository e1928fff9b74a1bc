#include <linux/kernel.h>

static int primes[] = { 2, 3, 5 };

static struct operations operations = {
	.open = first_open,
	.close = only_close,
	.open = second_open,
};

void measured(struct item *item, struct item **items)
{
	keep(ARRAY_SIZE(primes));
	item = kmalloc(sizeof(item), GFP_KERNEL);
	items = kcalloc(4, sizeof(struct item), GFP_KERNEL);
}

int constant(struct netlink_ext_ack *ack)
{
	int result = 0;

	printk(KERN_ERR "broken\n");
	WARN_ON(1);
	NL_SET_ERR_MSG(ack, "broken\n");
	return result;
}

void longhand(int left, int right, int saved)
{
	int unset = unset;

	saved = left;
	left = right;
	right = saved;
	keep(left > right ? left : right);
	if (!left || right)
		work(left);
	if (left)
		work(right);
	else
		work(right);
	if (left == 1 || right == 2 || left == 1)
		work(READ | WRITE | READ);
}
