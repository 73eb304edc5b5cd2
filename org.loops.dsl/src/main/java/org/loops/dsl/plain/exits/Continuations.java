package org.loops.dsl.plain.exits;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Hardening;

/**
 * The places where a statement with exits can lead, numbered, and the signal that tells them apart.
 *
 * @param code what runs in each continuation. Labels that lead to the same code share one
 */
record Continuations(
    List<List<Statement>> code,
    Map<Statement.Label, Integer> numbers,
    Signal signal,
    Hardening hardening) {

  static Continuations of(
      Statement statement,
      List<Statement> usual,
      Map<Statement.Label, List<Statement>> atExit,
      Signals signals,
      Site site) {
    List<List<Statement>> others =
        ExitPaths.exits(statement).stream().map(atExit::get).distinct().toList();
    Map<Statement.Label, Integer> numbers =
        Maps.toMap(ExitPaths.exits(statement), label -> 1 + others.indexOf(atExit.get(label)));
    Signal signal;
    if (!(statement instanceof Statement.While) && ExitPaths.areStatic(statement)) {
      signal = Signal.Numbered.of(Type.INT, Storage.INLINE, site);
    } else {
      signal =
          others.size() == 1
              ? signals.twoWay(site)
              : Signal.Numbered.of(Type.Word.U32, Storage.REG, site);
    }
    List<List<Statement>> code = Stream.concat(Stream.of(usual), others.stream()).toList();
    return new Continuations(code, numbers, signal, new Hardening(ExitPaths.msf(statement), site));
  }

  /** What each exit does in the place of its jump. */
  Map<Statement.Label, List<Statement>> atExits() {
    return Maps.transformValues(numbers, signal::send);
  }

  /**
   * Branches between the continuations from number {@code first} on. A side that would only repeat
   * the signal is left out.
   */
  List<Statement> dispatch(int first) {
    List<Statement> chosen = code.get(first);
    if (first == code.size() - 1) {
      return chosen;
    }
    chosen = unlessRepeating(first);
    for (int number = first + 1; number < code.size(); number++) {
      chosen = choose(number, unlessRepeating(number), chosen);
    }
    return chosen;
  }

  private List<Statement> unlessRepeating(int number) {
    return code.get(number).equals(signal.send(number)) ? List.of() : code.get(number);
  }

  private List<Statement> choose(int number, List<Statement> then, List<Statement> otherwise) {
    if (!then.isEmpty()) {
      return branch(signal.is(number), then, otherwise);
    }
    return otherwise.isEmpty()
        ? List.of()
        : branch(Values.is(signal.is(number), false), otherwise, List.of());
  }

  /** One copy of an unrolled loop. The first always runs, so what it sets is set on every path. */
  List<Statement> unlessLeft(List<Statement> copy, Expr isFirst) {
    boolean isBare = signal.isStatic() || hardening.msf().isPresent();
    return branch(
        isBare ? signal.is(0) : new Expr.ShortCircuit(BinaryOp.OR, isFirst, signal.is(0)),
        copy,
        List.of());
  }

  private List<Statement> branch(Expr condition, List<Statement> then, List<Statement> otherwise) {
    return hardening.branch(new Statement.If(condition, then, otherwise, hardening.site()));
  }
}
