// Geography. Distances are in metres, and angles in radians.
export const GEOGRAPHY = `
scalar ST_GEOGPOINT: The point at a longitude and a latitude.
  (longitude FLOAT64, latitude FLOAT64) GEOGRAPHY
scalar ST_GEOGFROM: Reads a shape from WKT, WKB or GeoJSON.
  (value Text) GEOGRAPHY
scalar ST_GEOGFROMTEXT: Reads a shape from WKT.
  (wkt STRING, oriented? => BOOL, planar? => BOOL, make_valid? => BOOL) GEOGRAPHY
scalar ST_GEOGFROMWKB: Reads a shape from WKB, as bytes or in hexadecimal.
  (wkb Text, oriented? => BOOL, planar? => BOOL, make_valid? => BOOL) GEOGRAPHY
scalar ST_GEOGFROMGEOJSON: Reads a shape from GeoJSON.
  (geojson STRING, make_valid? => BOOL) GEOGRAPHY
scalar ST_GEOGPOINTFROMGEOHASH: The point in the middle of a geohash.
  (geohash STRING) GEOGRAPHY
scalar ST_MAKELINE: A line through points or lines.
  (a GEOGRAPHY, b GEOGRAPHY) GEOGRAPHY
  (parts ARRAY<GEOGRAPHY>) GEOGRAPHY
scalar ST_MAKEPOLYGON: A polygon from its outer ring and its holes.
  (shell GEOGRAPHY, holes? ARRAY<GEOGRAPHY>) GEOGRAPHY
scalar ST_MAKEPOLYGONORIENTED: A polygon from rings whose direction says which side is inside.
  (rings ARRAY<GEOGRAPHY>) GEOGRAPHY
scalar ST_ASTEXT, ST_ASGEOJSON: Writes a shape as WKT or as GeoJSON.
  (shape GEOGRAPHY) STRING
scalar ST_ASBINARY: Writes a shape as WKB.
  (shape GEOGRAPHY) BYTES
scalar ST_GEOHASH: The geohash of a point.
  (point GEOGRAPHY, max_characters? INT64) STRING
scalar ST_GEOMETRYTYPE: The kind of shape, such as ST_Point.
  (shape GEOGRAPHY) STRING
scalar ST_X, ST_Y: The longitude or the latitude of a point.
  (point GEOGRAPHY) FLOAT64
scalar ST_DIMENSION: 0 for points, 1 for lines and 2 for polygons.
  (shape GEOGRAPHY) INT64
scalar ST_NPOINTS, ST_NUMPOINTS, ST_NUMGEOMETRIES: How many vertices, or how many parts, a shape has.
  (shape GEOGRAPHY) INT64
scalar ST_ISCLOSED, ST_ISCOLLECTION, ST_ISEMPTY, ST_ISRING: Whether the shape is closed, several, nothing or a ring.
  (shape GEOGRAPHY) BOOL
scalar ST_AREA, ST_LENGTH, ST_PERIMETER: The area of the polygons, or the length of the lines or of the boundary.
  (shape GEOGRAPHY, use_spheroid? => BOOL) FLOAT64
scalar ST_DISTANCE, ST_MAXDISTANCE: The shortest or the longest distance between two shapes.
  (a GEOGRAPHY, b GEOGRAPHY, use_spheroid? => BOOL) FLOAT64
scalar ST_HAUSDORFFDISTANCE: How far a vertex of one shape can be from the nearest of the other.
  (a GEOGRAPHY, b GEOGRAPHY, directed? => BOOL) FLOAT64
scalar ST_HAUSDORFFDWITHIN: Whether the Hausdorff distance is at most so much.
  (a GEOGRAPHY, b GEOGRAPHY, distance FLOAT64, directed? => BOOL) BOOL
scalar ST_DWITHIN: Whether two shapes come within a distance.
  (a GEOGRAPHY, b GEOGRAPHY, distance FLOAT64, use_spheroid? => BOOL) BOOL
scalar ST_ANGLE: The clockwise angle at the second of three points.
  (a GEOGRAPHY, b GEOGRAPHY, c GEOGRAPHY) FLOAT64
scalar ST_AZIMUTH: The bearing from one point to another.
  (from GEOGRAPHY, to GEOGRAPHY) FLOAT64
scalar ST_CONTAINS, ST_COVERS: Whether all of the second shape lies in the first. Only ST_COVERS counts the boundary.
  (outer GEOGRAPHY, inner GEOGRAPHY) BOOL
scalar ST_WITHIN, ST_COVEREDBY: Whether all of the first shape lies in the second. Only ST_COVEREDBY counts the boundary.
  (inner GEOGRAPHY, outer GEOGRAPHY) BOOL
scalar ST_INTERSECTS, ST_DISJOINT, ST_TOUCHES, ST_EQUALS: Whether two shapes share some points, none, only an edge, or all.
  (a GEOGRAPHY, b GEOGRAPHY) BOOL
scalar ST_INTERSECTSBOX: Whether a shape meets a rectangle.
  (shape GEOGRAPHY, west FLOAT64, south FLOAT64, east FLOAT64, north FLOAT64) BOOL
scalar ST_BOUNDARY, ST_CENTROID, ST_CONVEXHULL, ST_EXTERIORRING: The shape's edge, centre, convex hull or outer ring.
  (shape GEOGRAPHY) GEOGRAPHY
scalar ST_INTERIORRINGS: The rings round a polygon's holes.
  (polygon GEOGRAPHY) ARRAY<GEOGRAPHY>
scalar ST_DUMP: The simple parts of a shape.
  (shape GEOGRAPHY, dimension? => INT64) ARRAY<GEOGRAPHY>
scalar ST_STARTPOINT, ST_ENDPOINT: The first or last point of a line.
  (line GEOGRAPHY) GEOGRAPHY
scalar ST_POINTN: The nth point of a line, from 1.
  (line GEOGRAPHY, n INT64) GEOGRAPHY
scalar ST_LINEINTERPOLATEPOINT: The point some fraction along a line.
  (line GEOGRAPHY, fraction FLOAT64) GEOGRAPHY
scalar ST_LINELOCATEPOINT: The fraction along a line at which it is nearest to a point.
  (line GEOGRAPHY, point GEOGRAPHY) FLOAT64
scalar ST_LINESUBSTRING: The part of a line between two fractions.
  (line GEOGRAPHY, start FLOAT64, end FLOAT64) GEOGRAPHY
scalar ST_CLOSESTPOINT: The point of the first shape that is nearest to the second.
  (a GEOGRAPHY, b GEOGRAPHY, use_spheroid? => BOOL) GEOGRAPHY
scalar ST_DIFFERENCE, ST_INTERSECTION: The part of the first shape that is outside, or inside, the second.
  (a GEOGRAPHY, b GEOGRAPHY) GEOGRAPHY
scalar ST_UNION: All the points of the shapes, as one shape.
  (a GEOGRAPHY, b GEOGRAPHY) GEOGRAPHY
  (shapes ARRAY<GEOGRAPHY>) GEOGRAPHY
scalar ST_BUFFER: All that lies within a distance of a shape.
  (shape GEOGRAPHY, radius FLOAT64, num_seg_quarter_circle? => FLOAT64, use_spheroid? => BOOL, endcap? => STRING,
    side? => STRING) GEOGRAPHY
scalar ST_BUFFERWITHTOLERANCE: All that lies within a distance of a shape, to a given accuracy.
  (shape GEOGRAPHY, radius FLOAT64, tolerance_meters => FLOAT64, use_spheroid? => BOOL, endcap? => STRING,
    side? => STRING) GEOGRAPHY
scalar ST_SIMPLIFY: The shape with fewer vertices.
  (shape GEOGRAPHY, tolerance FLOAT64) GEOGRAPHY
scalar ST_SNAPTOGRID: The shape with its vertices on a grid of degrees.
  (shape GEOGRAPHY, grid_size FLOAT64) GEOGRAPHY
scalar ST_BOUNDINGBOX: The rectangle round a shape.
  (shape GEOGRAPHY) STRUCT<xmin FLOAT64, ymin FLOAT64, xmax FLOAT64, ymax FLOAT64>
scalar ST_REGIONSTATS: Statistics of the pixels of a raster that a shape covers.
  (shape GEOGRAPHY, raster_id => STRING, band? => STRING, include? => STRING, options? => ANY, ...)
    STRUCT<count ?, min FLOAT64, max FLOAT64, stdDev FLOAT64, sum FLOAT64, mean FLOAT64, area FLOAT64>
scalar S2_CELLIDFROMPOINT: The S2 cell that holds a point.
  (point GEOGRAPHY, level? => INT64) INT64
scalar S2_COVERINGCELLIDS: S2 cells that cover a shape.
  (shape GEOGRAPHY, min_level? => INT64, max_level? => INT64, max_cells? => INT64, buffer? => FLOAT64) ARRAY<INT64>
aggregate ST_UNION_AGG, ST_CENTROID_AGG [distinct]: The shapes of the group as one, or their centre.
  (shape GEOGRAPHY) GEOGRAPHY
aggregate ST_EXTENT [distinct]: The rectangle round the shapes of the group.
  (shape GEOGRAPHY) STRUCT<xmin FLOAT64, ymin FLOAT64, xmax FLOAT64, ymax FLOAT64>
window ST_CLUSTERDBSCAN [frameless]: The number of the dense cluster that a shape is in, or NULL for noise.
  (shape GEOGRAPHY, radius FLOAT64, minimum_shapes INT64) INT64
`;
