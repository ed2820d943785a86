"""Tables in the encoded form that learners and models work on."""
