ALTER TABLE cases ADD COLUMN decimal_marks TEXT /* JSON: for cells of the row whose reading depends on their column */;
