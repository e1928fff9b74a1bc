#define KEY_LENGTH key->length

void keep(struct key *key, unsigned long *length, void (*kfree)(void *)) {
	if (key)
		kvfree_sensitive(key, key->length);
	if (key)
		kvfree_sensitive(key, KEY_LENGTH);
	if (key)
		kvfree_sensitive(key, *length);
	if (key->data)
		kvfree_sensitive(key->data, take_length(key));
	if (key->name)
		kfree(key->name);
	if (key->device)
		dev_put_track(key->device, &key->device->tracker);
}

void simplify(struct key *key, unsigned long length) {
	kvfree_sensitive(key->data, key->length);
	dev_put_track(key->device, &key->tracker);
	kvfree_sensitive(key, length + sizeof(*key));
}
