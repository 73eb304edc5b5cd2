package org.loops.dsl.frontend;

import java.math.BigInteger;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.NearMiss;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.LiteralReader;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;

/** The values that {@code -D} gives to params, in the place of those in the source. */
final class ParamOverrides {
  private final Map<String, String> given;
  private final Context context;
  private final Set<String> declared = new HashSet<>();

  ParamOverrides(Map<String, String> given, Context context) {
    this.given = given;
    this.context = context;
  }

  /** The value of the param of that qualified name, whose own value stands at {@code written}. */
  Expr valueOf(String name, Expr own, Span written) {
    declared.add(name);
    if (!given.containsKey(name)) {
      return own;
    }
    String text = given.get(name);
    Type type = own.type();
    String message = "`-D %s=%s` does not give a value of type `%s`".formatted(name, text, type);
    Expr value =
        literal(text, type).orElseThrow(() -> new Refusal(Code.TYPE_MISMATCH, written, message));
    String cast = type instanceof Type.Word word ? Conversions.cast(word, false) : "";
    context.transcriber.replace(written, cast + Globals.spelled(value));
    return value;
  }

  /** Reports the names that no param has. */
  void reportUnknown(Span program) {
    Set<String> unknown = new TreeSet<>(given.keySet());
    unknown.removeAll(declared);
    if (!unknown.isEmpty()) {
      String message = "`-D` names no param of this program: `" + String.join("`, `", unknown);
      Diagnostic error = Diagnostic.of(Code.UNKNOWN_NAME, program, message + "`");
      for (String name : unknown) {
        Optional<String> meant =
            NearMiss.closest(name, name.length() / 3, declared.stream().sorted());
        error = meant.map("did you mean `%s`?"::formatted).map(error::cure).orElse(error);
      }
      context.report(error);
    }
  }

  private static Optional<Expr> literal(String text, Type type) {
    if (type instanceof Type.Bool) {
      return Optional.of(text)
          .filter(Set.of("true", "false")::contains)
          .map(truth -> new Expr.Truth(Boolean.parseBoolean(truth)));
    }
    return number(text)
        .filter(number -> !(type instanceof Type.Word word) || fits(number, word))
        .map(number -> new Expr.Constant(number, type));
  }

  /** A plain word has no sign of its own, so it takes -1 as well as 255. */
  private static boolean fits(BigInteger number, Type.Word word) {
    return word.holds(number) || (word.isPlain() && number.bitLength() < word.bits());
  }

  private static Optional<BigInteger> number(String text) {
    if (!text.matches("-?[0-9]\\w*")) {
      return Optional.empty();
    }
    boolean isNegative = text.startsWith("-");
    try {
      Span digits = new Span(new SourceFile("", text), isNegative ? 1 : 0, text.length());
      BigInteger magnitude = LiteralReader.number(digits);
      return Optional.of(isNegative ? magnitude.negate() : magnitude);
    } catch (Refusal malformed) {
      return Optional.empty();
    }
  }
}
