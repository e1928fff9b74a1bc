int search(struct item *item, struct list_head *items, struct device_node *parent, struct device_node *child)
{
	list_for_each_entry(item, items, link)
		work(item);
	list_for_each_entry(item, items, link) {
		if (wanted(item)) {
			item = item->twin;
			return item->count;
		}
	}
	for_each_child_of_node(parent, child) {
		if (broken(child)) {
			of_node_put(child);
			return -EINVAL;
		}
	}
	return list_entry_is_head(item, items, link) || &item->link == items;
}
