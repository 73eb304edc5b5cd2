package org.loops.dsl.machine;

import java.util.List;
import org.loops.dsl.arch.Instruction;

/**
 * What a machine instruction does. Finished code has only {@link Native} and {@link Unwind}; the
 * others are pseudo-instructions.
 */
public sealed interface Opcode {
  /** One for each record, so that a {@code switch} must know them all. */
  enum Kind {
    NATIVE,
    UNWIND,
    COPY,
    EXCHANGE,
    UNDEFINE,
    ENTER,
    RETURN,
    COMPARE,
    CALL,
    SYSTEM_CALL
  }

  Kind kind();

  /**
   * A row of the table, with one operand for each of its ports.
   *
   * @param isIntrinsic whether the source names the instruction, and so decides which of its
   *     operands are in memory
   */
  record Native(Instruction row, boolean isIntrinsic) implements Opcode {
    public Native(Instruction row) {
      this(row, false);
    }

    @Override
    public Kind kind() {
      return Kind.NATIVE;
    }
  }

  /** No code: from here on, a debugger finds the caller by this rule. */
  record Unwind(UnwindRule rule) implements Opcode {
    @Override
    public Kind kind() {
      return Kind.UNWIND;
    }
  }

  /** Who asked for a copy. */
  enum Reason {
    /** An assignment in the source. */
    WRITTEN,
    /** An argument or a result of an inlined call. */
    RENAMING,
    /** A constraint of the machine. */
    ADDED
  }

  /** Copies at least the low {@code bits} between registers of one bank, and keeps the flags. */
  record Copy(int bits, Reason reason) implements Opcode {
    @Override
    public Kind kind() {
      return Kind.COPY;
    }
  }

  /**
   * Exchanges the low {@code bits} of its outputs, two registers of one bank, and keeps the flags.
   * The allocator adds it where no register is free.
   */
  record Exchange(int bits) implements Opcode {
    @Override
    public Kind kind() {
      return Kind.EXCHANGE;
    }
  }

  /** No code: its output has no value yet. */
  record Undefine() implements Opcode {
    @Override
    public Kind kind() {
      return Kind.UNDEFINE;
    }
  }

  /**
   * No code: the first instruction of a function, whose outputs are the parameters. Each of the
   * {@code bools} among them is a test of the flags.
   */
  record Enter(List<Operand> bools) implements Opcode {
    public Enter() {
      this(List.of());
    }

    @Override
    public Kind kind() {
      return Kind.ENTER;
    }
  }

  /**
   * The last instruction of a function, whose inputs are the results. Each of the {@code bools}
   * among them is a test of the flags, or an immediate.
   */
  record Return(List<Operand> bools) implements Opcode {
    public Return() {
      this(List.of());
    }

    @Override
    public Kind kind() {
      return Kind.RETURN;
    }
  }

  /**
   * The last instruction of a block whose branch compares its inputs, where a processor has no
   * flags. Block layout makes them operands of the jump.
   */
  record Compare() implements Opcode {
    @Override
    public Kind kind() {
      return Kind.COMPARE;
    }
  }

  /** Calls the {@link MachineFunction} of that name, which may overwrite every flag. */
  record Call(String callee) implements Opcode {
    @Override
    public Kind kind() {
      return Kind.CALL;
    }
  }

  /** Calls a C function that the user links in, under the calling convention. */
  record SystemCall(String symbol) implements Opcode {
    @Override
    public Kind kind() {
      return Kind.SYSTEM_CALL;
    }
  }
}
