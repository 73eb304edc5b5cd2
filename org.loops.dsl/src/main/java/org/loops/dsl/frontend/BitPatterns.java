package org.loops.dsl.frontend;

import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.PatternStep;
import org.loops.dsl.syntax.ast.PatternTest;

/** Bit segments: matching and construction. */
final class BitPatterns {
  private final Walk walk;

  BitPatterns(Walk walk) {
    this.walk = walk;
  }

  /** {@code #bits_msb(...) = source;} */
  Statement match(PatternStep step, Site site) {
    throw unsupported(step.getPattern(), site);
  }

  /** {@code if #bits_msb(...) = source { then } else { otherwise }} */
  Statement test(PatternTest test, List<Statement> then, List<Statement> otherwise, Site site) {
    throw unsupported(test.getPattern(), site);
  }

  /** {@code destination = #bits_msb(...);}, where the destination may be {@code [address]}. */
  Statement construction(Expression destination, BitPattern pattern, Site site) {
    return construction(walk.places.target(destination), pattern, site);
  }

  /** Also {@code reg u32 x = #bits_msb(...);} */
  Statement construction(Place destination, BitPattern pattern, Site site) {
    throw unsupported(pattern, site);
  }

  private Refusal unsupported(BitPattern pattern, Site site) {
    walk.extension(site.span(), "a bit pattern");
    return walk.refusal(Code.UNSUPPORTED, pattern, "bit segments are not supported yet");
  }
}
