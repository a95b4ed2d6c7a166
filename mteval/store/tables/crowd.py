"""What a campaign with a crowd keeps."""
