int sound(struct item *first, struct item *second)
{
	first = kmalloc(64, GFP_KERNEL);
	second = kmalloc(64, GFP_KERNEL);
	if (!first || !second)
		return -ENOMEM;
	if (!first) {
		first = make(sizeof(first->name));
		report(first->name);
	}
	second = NULL;
	if (IS_ERR(second))
		return PTR_ERR(second);
	return 0;
}
