name: checks
