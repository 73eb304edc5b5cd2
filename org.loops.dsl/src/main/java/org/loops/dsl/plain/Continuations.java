package org.loops.dsl.plain;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Hardening;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * The ways on from a statement that exits leave, and the signal that tells them apart.
 *
 * @param code what runs on each way. Labels that lead to the same code share a way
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
      ExitFlags flags,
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
              ? new Signal.Carry(flags)
              : Signal.Numbered.of(Type.Word.U32, Storage.REG, site);
    }
    return new Continuations(
        Stream.concat(Stream.of(usual), others.stream()).toList(),
        numbers,
        signal,
        new Hardening(ExitPaths.flag(statement), site));
  }

  /** What each exit does in the place of its jump. */
  Map<Statement.Label, List<Statement>> signals() {
    return Maps.transformValues(numbers, signal::send);
  }

  /**
   * Branches between the ways from that one on. A side that would only repeat the signal is left
   * out.
   */
  List<Statement> dispatch(int first) {
    List<Statement> chosen = code.get(first);
    if (first == code.size() - 1) {
      return chosen;
    }
    chosen = unlessRepeating(first);
    for (int way = first + 1; way < code.size(); way++) {
      chosen = choose(way, unlessRepeating(way), chosen);
    }
    return chosen;
  }

  private List<Statement> unlessRepeating(int way) {
    return code.get(way).equals(signal.send(way)) ? List.of() : code.get(way);
  }

  private List<Statement> choose(int way, List<Statement> then, List<Statement> otherwise) {
    if (!then.isEmpty()) {
      return branch(signal.is(way), then, otherwise);
    }
    return otherwise.isEmpty()
        ? List.of()
        : branch(Values.is(signal.is(way), false), otherwise, List.of());
  }

  /**
   * One copy of an unrolled loop. The first always runs, so what it sets has a value on every path.
   */
  List<Statement> unlessLeft(List<Statement> copy, Expr isFirst) {
    boolean isBare = signal.isStatic() || hardening.flag().isPresent();
    return branch(
        isBare ? signal.is(0) : Expr.Binary.of(BinaryOp.OR, isFirst, signal.is(0), Type.BOOL),
        copy,
        List.of());
  }

  private List<Statement> branch(Expr condition, List<Statement> then, List<Statement> otherwise) {
    return hardening.branch(new Statement.If(condition, then, otherwise, hardening.site()));
  }
}
