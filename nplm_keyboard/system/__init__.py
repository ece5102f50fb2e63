"""What any program needs: errors, files, messages and arrays."""
