"""The source notebooks need a course folder, so the homework tests run them and nbval does not."""

collect_ignore = ["source"]
