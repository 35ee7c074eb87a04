//! The parsers, as the fuzz targets reach them.
