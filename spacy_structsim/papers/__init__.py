"""The two published methods: relation coverage and grammar matrices."""
