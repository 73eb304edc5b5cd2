package org.loops.dsl.x86.isa;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Resolution;

/**
 * A written name, split before its size suffix. Jasmin lets one row go by several names: without a
 * suffix, with {@code s} for {@code u}, and with lanes where only the whole width matters.
 */
record IntrinsicName(String family, String suffix) {
  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?:_[0-9]{1,2}[us](?:8|16|32|64)){1,2}$|_[0-9]+$|_[us][0-9]+(?:[us][0-9]+)?$");
  private static final Pattern LANES = Pattern.compile("_([1-9][0-9]?)u([0-9]{1,2})");

  static IntrinsicName parse(String written) {
    Matcher suffix = SUFFIX.matcher(written);
    return suffix.find()
        ? new IntrinsicName(written.substring(0, suffix.start()), suffix.group())
        : new IntrinsicName(written, "");
  }

  Resolution resolve() {
    return switch (family) {
      case "VPMIN", "VPMAX" -> in(family + (suffix.contains("u") ? "U" : "S"));
      case "VPBLENDVB" -> oldBlend();
      case "VPMOVMSKB" -> oldMoveMask();
      default -> in(family);
    };
  }

  private Resolution in(String name) {
    Optional<Family> found = InstructionSet.family(name);
    if (found.isEmpty()) {
      return new Resolution.Unknown();
    }
    Family rows = found.get();
    if (suffix.isEmpty()) {
      return new Resolution.Found(rows.rows().get(0));
    }
    String unsigned = suffix.replace('s', 'u');
    return rows.row(name + unsigned)
        .or(() -> rows.row(name + wholeWidth(unsigned)))
        .<Resolution>map(Resolution.Found::new)
        .orElse(new Resolution.WrongSize(rows));
  }

  private static String wholeWidth(String suffix) {
    Matcher lanes = LANES.matcher(suffix);
    return lanes.matches()
        ? "_" + Integer.parseInt(lanes.group(1)) * Integer.parseInt(lanes.group(2))
        : suffix;
  }

  private Resolution oldBlend() {
    return switch (suffix) {
      case "", "_128" -> renamed("BLENDV_16u8", OptionalInt.empty());
      case "_256" -> renamed("BLENDV_32u8", OptionalInt.empty());
      default -> new Resolution.Unknown();
    };
  }

  private Resolution oldMoveMask() {
    return switch (suffix) {
      case "", "_u128u64" -> renamed("MOVEMASK_16u8", OptionalInt.of(64));
      case "_u128u32" -> renamed("MOVEMASK_16u8", OptionalInt.empty());
      case "_u256u64" -> renamed("MOVEMASK_32u8", OptionalInt.of(64));
      case "_u256u32" -> renamed("MOVEMASK_32u8", OptionalInt.empty());
      default -> new Resolution.Unknown();
    };
  }

  private static Resolution renamed(String name, OptionalInt widenedTo) {
    return new Resolution.Renamed(InstructionSet.get(name), widenedTo);
  }
}
