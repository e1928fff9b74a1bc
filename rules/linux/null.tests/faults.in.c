int wrong_test(struct item *item)
{
	item = kzalloc(64, GFP_KERNEL);
	if (IS_ERR(item))
		return -ENOMEM;
	return 0;
}

int one_test(struct item *first, struct item *second)
{
	first = kmalloc(64, GFP_KERNEL);
	second = find(64);
	if (!second)
		return -ENOMEM;
	return join(first, second);
}

int followed(struct item *item)
{
	if (early() || item == NULL || late()) {
		report(item->name);
		return -EINVAL;
	}
	return 0;
}

int other_error(struct item *first, struct item *second)
{
	if (IS_ERR(second)) {
		return PTR_ERR(first);
	}
	if (&first->link == NULL)
		return 0;
	first = NULL;
	return PTR_ERR(first);
}
