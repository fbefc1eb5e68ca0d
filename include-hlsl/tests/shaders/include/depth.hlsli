static const uint DEPTH = 5;
