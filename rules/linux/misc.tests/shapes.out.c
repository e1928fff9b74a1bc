int measure(struct netlink_ext_ack *ack) {
	struct item items[4], *item = kmalloc(sizeof(item), GFP_KERNEL);
	u32 **rows;

	rows = kmalloc(4 * sizeof(u32), GFP_KERNEL);
	NL_SET_ERR_MSG(ack, "too " "many\n");
	return ARRAY_SIZE(items);
}
