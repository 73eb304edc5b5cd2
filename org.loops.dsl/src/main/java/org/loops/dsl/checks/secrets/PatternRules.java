package org.loops.dsl.checks.secrets;

import java.util.List;
import java.util.stream.IntStream;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;

/**
 * The rules for bit patterns. A match branches on the length of its source, on the bits that it
 * compares with constants, and on the length of each run. Its other fields only flow.
 */
final class PatternRules {
  private PatternRules() {}

  static void match(BitMatch match, boolean succeeds, LevelEvaluator values) {
    Expr source =
        match.source() instanceof BitMatch.Raw raw
            ? new Place.Memory(raw.address(), Type.Word.U8, false, match.site().span())
            : ((BitMatch.Whole) match.source()).value();
    SecurityType bits = bitsOf(source, values);
    if (match.source() instanceof BitMatch.Raw raw) {
      raw.length().ifPresent(length -> values.reveal(length, Leak.Kind.MATCH));
    }
    if (testsItsBits(match)) {
      values.reveal(source, bits.content(), Leak.Kind.MATCH);
    }
    List<Expr> inputs = match.inputs();
    for (Expr length : inputs.subList(match.sourceParts().size(), inputs.size())) {
      values.reveal(length, Leak.Kind.MATCH);
    }
    if (!succeeds) {
      return;
    }
    SecurityType whole = values.typeOf(source);
    for (Place target : match.targets()) {
      if (isPosition(target, match)) {
        values.write(target, SecurityType.PUBLIC);
      } else {
        values.write(target, target.type() instanceof Type.Array ? whole : bits);
      }
    }
  }

  private static boolean testsItsBits(BitMatch match) {
    return match.layouts().stream()
            .flatMap(layout -> layout.items().stream())
            .anyMatch(Expr.Constant.class::isInstance)
        || IntStream.range(0, match.runs().size()).anyMatch(run -> !match.fieldsOf(run).isEmpty());
  }

  /** The address or the length of a run or of the rest, which follow from what must be public. */
  private static boolean isPosition(Place target, BitMatch match) {
    return match.runs().stream().anyMatch(run -> run.address() == target)
        || match
            .rest()
            .filter(rest -> rest.address() == target || rest.length() == target)
            .isPresent();
  }

  static void build(BitBuild build, LevelEvaluator values) {
    Level bits = Level.PUBLIC;
    for (Expr item : build.inputs()) {
      bits = bits.join(bitsOf(item, values).content());
    }
    if (build.target() instanceof Place.Named array && array.type() instanceof Type.Array) {
      values.reveal(array, values.typeOf(array).address(), Leak.Kind.ADDRESS);
      values.store(array, bits, values.staysInside(array));
    } else {
      values.write(build.target(), SecurityType.of(bits));
    }
  }

  /** Of a word, or of the words that are loaded from an array. */
  private static SecurityType bitsOf(Expr value, LevelEvaluator values) {
    SecurityType type = values.typeOf(value);
    return value instanceof Place.Named array && array.type() instanceof Type.Array
        ? SecurityType.of(values.cellOf(array, type, values.staysInside(array)))
        : type;
  }
}
