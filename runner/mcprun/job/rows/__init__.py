"""Reading files of rows, as people save them."""
