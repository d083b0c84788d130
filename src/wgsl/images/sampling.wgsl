// The pixel that an index means under a sampler's addressing mode.
// With CLK_ADDRESS_CLAMP or CLK_ADDRESS_NONE it may lie outside the image.
fn cl_sampler_address(index: i32, size: i32, mode: u32) -> i32 {
  let mirrored = select(index, -1 - index, index < 0);
  var pixel = select(index, clamp(index, 0, size - 1), (mode & 0xeu) == 2u); // CLK_ADDRESS_CLAMP_TO_EDGE
  if (mode & 0xeu) == 6u { // CLK_ADDRESS_REPEAT
    pixel = select(mirrored % size, size - 1 - mirrored % size, index < 0);
  }
  if (mode & 0xeu) == 8u { // CLK_ADDRESS_MIRRORED_REPEAT
    let turn = mirrored % (2 * size);
    pixel = min(turn, 2 * size - 1 - turn);
  }
  return pixel;
}

// Whether the addressing mode is other than CLK_ADDRESS_NONE and CLK_ADDRESS_CLAMP.
fn cl_sampler_stays_inside(mode: u32) -> bool {
  return (mode & 0xau) != 0u;
}

// A coordinate measured in pixels, and kept within an i32.
fn cl_sampler_position(coordinate: f32, size: i32, mode: u32) -> f32 {
  var position = coordinate;
  if (mode & 1u) != 0u { // CLK_NORMALIZED_COORDS_TRUE
    if (mode & 0xeu) == 6u { // CLK_ADDRESS_REPEAT
      position -= floor(position);
    }
    if (mode & 0xeu) == 8u { // CLK_ADDRESS_MIRRORED_REPEAT
      position = abs(position - 2.0 * round(position * 0.5));
    }
    position *= f32(size);
  }
  return clamp(position, -0x1p30f, 0x1p30f);
}

// The two pixels that a sampler blends along one axis, and the weight of the second.
struct cl_Taps {
  first: i32,
  second: i32,
  weight: f32,
}

fn cl_sampler_taps(coordinate: f32, size: i32, mode: u32) -> cl_Taps {
  let is_linear = (mode & 0x20u) != 0u; // CLK_FILTER_LINEAR
  let position = cl_sampler_position(coordinate, size, mode) - select(0.0, 0.5, is_linear);
  let index = i32(floor(position));
  let weight = select(0.0, position - floor(position), is_linear);
  return cl_Taps(cl_sampler_address(index, size, mode), cl_sampler_address(index + 1, size, mode), weight);
}

// The layer of an image array that a coordinate selects.
fn cl_sampler_layer(coordinate: f32, layers: i32) -> i32 {
  return i32(clamp(round(coordinate), 0.0, f32(layers - 1)));
}
