"""What the user's own documents are made with: a base page, numbers, tables, charts and PDF."""
