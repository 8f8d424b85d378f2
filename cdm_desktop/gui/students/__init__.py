"""The class list, and the dialogs that change one student."""
