"""The pytest plugin of `sbst test`. It notes what each test uses, and runs the tests that it is told to."""
