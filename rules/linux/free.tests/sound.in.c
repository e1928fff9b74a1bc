void chain(struct item *item, struct item *next, char **names, int count)
{
	while (item) {
		next = item->next;
		kfree(item->name);
		kfree(item);
		pr_debug("freed %p\n", item);
		item = next;
	}
	list_for_each_entry_safe(item, next, &items, link) {
		list_del(&item->link);
		kfree(item);
	}
	kfree(names);
	names = kcalloc(count, sizeof(*names), GFP_KERNEL);
	if (next)
		kfree(next->name);
}
