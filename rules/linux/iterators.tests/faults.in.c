int walks(struct item *item, struct list_head *items)
{
	list_for_each_entry(item, items, link) {
		if (item == NULL)
			continue;
		work(item);
	}
	list_for_each_entry(item, items, link) {
		item = item->twin;
	}
	list_for_each_entry(item, items, link) {
		work(item);
	}
	return item->count;
}

int nodes(struct device_node *parent)
{
	struct device_node *child;

	for_each_child_of_node(parent, child) {
		if (unwanted(child)) {
			of_node_put(child);
			continue;
		}
		work(child);
	}
	for_each_child_of_node(parent, child) {
		if (broken(child))
			return -EINVAL;
	}
	return 0;
}
