# Standard protocols that every server speaks. They are kept apart from proto/, which users compile.
version: v2
