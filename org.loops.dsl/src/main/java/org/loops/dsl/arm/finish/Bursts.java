package org.loops.dsl.arm.finish;

import static org.loops.dsl.arm.isa.Transfer.WORD_BYTES;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Transfer;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/**
 * Joins loads or stores that follow each other, of words that do, into {@code ldm}, {@code stm},
 * {@code ldrd} and {@code strd}. The words are accessed in the same order as before. These fault at
 * an address that is no multiple of 4, so the source must promise that, or the frame.
 */
public final class Bursts {
  private static final int REACH_OF_PAIR = 1020;

  private Bursts() {}

  /** A load or a store of an aligned word. */
  private record Access(boolean stores, Operand register, Operand.Memory word) {
    static Optional<Access> of(MachineInstruction instruction) {
      if (!(instruction.opcode() instanceof Opcode.Native known) || known.isIntrinsic()) {
        return Optional.empty();
      }
      boolean stores = known.row().equals(ArmOperation.STR.row());
      if (!stores && !known.row().equals(ArmOperation.LDR.row())) {
        return Optional.empty();
      }
      Operand to = instruction.outputs().get(0);
      Operand from = instruction.inputs().get(0);
      return Optional.of(
              new Access(stores, stores ? from : to, (Operand.Memory) (stores ? to : from)))
          .filter(Access::isAligned);
    }

    private boolean isAligned() {
      return word.index().isEmpty()
          && word.displacement() % WORD_BYTES == 0
          && (base().equals(ArmFrames.SP)
              || (word.origin().map(Operand.Origin::place).orElse(null)
                      instanceof Place.Memory place
                  && place.aligned()));
    }

    Operand base() {
      return word.base().orElseThrow();
    }

    int number() {
      return ((Operand.Physical) register).register().number();
    }

    boolean isFollowedBy(Access next) {
      return stores == next.stores
          && base().equals(next.base())
          && word.displacement() + WORD_BYTES == next.word.displacement()
          && (stores || !(register.equals(base()) || register.equals(next.register)));
    }
  }

  public static MachineProgram run(MachineProgram program) {
    return program.map(function -> function.mapCode((code, block) -> run(code)));
  }

  private static List<MachineInstruction> run(List<MachineInstruction> code) {
    List<MachineInstruction> out = new ArrayList<>();
    int at = 0;
    while (at < code.size()) {
      List<Access> burst = longest(code.subList(at, code.size()));
      out.add(burst.size() < 2 ? code.get(at) : joined(burst, code.get(at).site()));
      at += Math.max(1, burst.size());
    }
    return out;
  }

  /** The accesses at the start of the code that one instruction can make. */
  private static List<Access> longest(List<MachineInstruction> code) {
    List<Access> burst = new ArrayList<>();
    boolean ascends = true;
    for (MachineInstruction instruction : code) {
      Access next = Access.of(instruction).orElse(null);
      if (next == null) {
        break;
      }
      if (!burst.isEmpty()) {
        int start = burst.get(0).word().displacement();
        ascends &= Iterables.getLast(burst).number() < next.number();
        boolean fits = burst.size() == 1 ? Math.abs(start) <= REACH_OF_PAIR : ascends && start == 0;
        if (!fits || !Iterables.getLast(burst).isFollowedBy(next)) {
          break;
        }
      }
      burst.add(next);
    }
    return burst;
  }

  private static MachineInstruction joined(List<Access> burst, Site site) {
    Transfer pair = burst.get(0).stores() ? Transfer.STRD : Transfer.LDRD;
    Transfer many = burst.get(0).stores() ? Transfer.STM : Transfer.LDM;
    return (burst.size() == 2 ? pair : many)
        .of(Lists.transform(burst, Access::register), Lists.transform(burst, Access::word), site);
  }
}
