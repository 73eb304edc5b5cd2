package org.loops.dsl.x86.plain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.exits.Signal;
import org.loops.dsl.plain.exits.Signals;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.x86.isa.X86Flag;

/** Signals without a register: the carry flag says "exited", and the zero flag "finished". */
final class FlagSignals implements Signals {
  private record Carry(Place.Var exited, Site site) implements Signal {
    @Override
    public List<Statement> send(int number) {
      return List.of(
          Instructions.settingFlags(number == 0 ? "CLC" : "STC", Map.of(X86Flag.CF, exited), site));
    }

    @Override
    public Expr is(int number) {
      return number == 0 ? Expr.not(exited) : exited;
    }
  }

  private final Map<String, Variable> bools = new HashMap<>();

  @Override
  public Signal twoWay(Site site) {
    return new Carry(bool("exited", site), site);
  }

  /** Comparing equal sides sets "finished" and clears "exited". A test with 0 always finishes. */
  @Override
  public Optional<Search> search(Expr.Binary condition, Site site) {
    Type.Word word = Operands.plain(condition.operandType());
    Expr position = Values.as(word, condition.left());
    Place.Var finished = bool("finished", site);
    Map<Flag, Place> both = Map.of(X86Flag.CF, bool("exited", site), X86Flag.ZF, finished);
    Expr last = Values.as(word, condition.right());
    Statement compare = Instructions.settingFlags("CMP_" + word.bits(), both, site, position, last);
    Map<Flag, Place> zero = Map.of(X86Flag.ZF, finished);
    Statement finish =
        Instructions.settingFlags("TEST_" + word.bits(), zero, site, position, Expr.word(0, word));
    return Optional.of(
        new Search(
            List.of(compare), List.of(finish, twoWay(site).send(1).get(0)), Expr.not(finished)));
  }

  private Place.Var bool(String name, Site site) {
    bools.computeIfAbsent(name, absent -> Variable.of(name, Type.BOOL, Storage.REG, site.span()));
    return bools.get(name).at(site.span());
  }
}
