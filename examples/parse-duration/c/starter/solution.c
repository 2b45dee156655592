long parse_duration(const char *text) {
    (void)text;
    return -1;
}
