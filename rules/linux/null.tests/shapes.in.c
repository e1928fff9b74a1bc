int show(struct item *item, struct item *other, int is_late) {
	if (item)
		count++;
	else
		print(item->id);
	if (!other) {
		print(other->id);
		other = fallback;
	}
	if (is_late || IS_ERR(item))
		return PTR_ERR(other);
	if (!&item->link)
		return 1;
	other = NO_ITEM;
	return PTR_ERR(other);
}
