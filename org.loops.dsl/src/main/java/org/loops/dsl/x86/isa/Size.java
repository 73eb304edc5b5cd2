package org.loops.dsl.x86.isa;

import java.util.ArrayList;
import java.util.List;

/**
 * One size of a family.
 *
 * @param suffix what follows the family's name, with its underscore
 * @param bits the width of the operation
 * @param lane the width of one element: {@code bits} itself unless the suffix names lanes
 * @param from for an extension, the width of an element before it
 */
record Size(String suffix, int bits, int lane, int from) {
  static List<Size> only(int bits) {
    return List.of(new Size("", bits, bits, bits));
  }

  static List<Size> words(int... widths) {
    List<Size> sizes = new ArrayList<>();
    for (int bits : widths) {
      sizes.add(new Size("_" + bits, bits, bits, bits));
    }
    return List.copyOf(sizes);
  }

  /** Each of the lane widths in an XMM and in a YMM register. */
  static List<Size> lanes(int... widths) {
    return lanesIn(List.of(128, 256), widths);
  }

  static List<Size> lanesIn(List<Integer> registers, int... widths) {
    List<Size> sizes = new ArrayList<>();
    for (int lane : widths) {
      for (int bits : registers) {
        sizes.add(new Size(vector(bits / lane, lane), bits, lane, lane));
      }
    }
    return List.copyOf(sizes);
  }

  static Size extension(int bits, int from) {
    return new Size("_u" + bits + "u" + from, bits, bits, from);
  }

  /** From each lane width to each wider one. */
  static List<Size> laneExtensions() {
    List<Size> sizes = new ArrayList<>();
    for (int bits = 128; bits <= 256; bits *= 2) {
      for (int from = 8; from <= 32; from *= 2) {
        for (int lane = 2 * from; lane <= 64; lane *= 2) {
          int count = bits / lane;
          sizes.add(new Size(vector(count, from) + vector(count, lane), bits, lane, from));
        }
      }
    }
    return List.copyOf(sizes);
  }

  private static String vector(int count, int lane) {
    return "_" + count + "u" + lane;
  }
}
