//! Frames for a video encoder, as a YUV4MPEG2 stream.

use super::Raster;
use std::io::{self, Write};

/// How much of red, green and blue each plane takes in BT.709's limited range, in 65,536ths, and its zero.
const PLANES: [([i32; 3], i32); 3] =
    [([11_966, 40_254, 4_064], 16), ([-6_596, -22_188, 28_784], 128), ([28_784, -26_145, -2_639], 128)];

pub(crate) struct Video<'a> {
    out: &'a mut dyn Write,
    pub width: u32,
    pub height: u32,
    pub frames: usize,
}

impl<'a> Video<'a> {
    /// Players need even sides, so an odd one gains a copy of its last column or row.
    pub fn new(out: &'a mut dyn Write, width: u32, height: u32, frames_a_second: f64) -> io::Result<Self> {
        let [width, height] = [width, height].map(|side| side.next_multiple_of(2));
        writeln!(out, "YUV4MPEG2 W{width} H{height} F{:.0}:1000 Ip A1:1 C444", frames_a_second * 1000.0)?;
        Ok(Video { out, width, height, frames: 0 })
    }

    pub fn add(&mut self, raster: &Raster) -> io::Result<()> {
        let (width, height) = (self.width as usize, self.height as usize);
        self.out.write_all(b"FRAME\n")?;
        let mut plane = Vec::with_capacity(width * height);
        for (weights, zero) in PLANES {
            let sample = |pixel: &[u8; 3]| {
                let sum: i32 = (0..3).map(|channel| weights[channel] * i32::from(pixel[channel])).sum();
                (zero + ((sum + (1 << 15)) >> 16)) as u8
            };
            plane.clear();
            for y in 0..height {
                let row = &raster.pixels[y.min(raster.height - 1) * raster.width..][..raster.width];
                plane.extend(row.iter().map(sample));
                plane.resize((y + 1) * width, sample(&row[raster.width - 1]));
            }
            self.out.write_all(&plane)?;
        }
        self.frames += 1;
        Ok(())
    }
}
