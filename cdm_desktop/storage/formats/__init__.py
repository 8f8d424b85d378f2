"""What each version of the project and model files holds, apart from the classes of the domain."""
