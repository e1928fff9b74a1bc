int sound(struct item *item, int left, int right)
{
	int result = 0;

	item = kmalloc(sizeof(*item), GFP_KERNEL);
	if (next() && next())
		result = left > right ? right : left + 1;
	return result;
}
