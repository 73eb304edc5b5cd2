package org.loops.dsl.x86.vector;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/** What a block does, in order. All else is computed when one of these first needs it. */
sealed interface Effect {
  List<Vec> inputs();

  /** Computes a value now, since memory is about to change. */
  record Compute(Vec value) implements Effect {
    @Override
    public List<Vec> inputs() {
      return List.of(value);
    }
  }

  /** {@code target = value}, into memory or a variable. */
  record Copy(Vec target, Vec value) implements Effect {
    @Override
    public List<Vec> inputs() {
      return List.of(value);
    }
  }

  /** Runs an instruction whose result goes straight into memory or a variable. */
  record Execute(Vec target, Vec.Computed result) implements Effect {
    @Override
    public List<Vec> inputs() {
      return result.inputs;
    }
  }

  /** A store that stays even if nothing reads it. */
  record Kept(Effect store) implements Effect {
    @Override
    public List<Vec> inputs() {
      return store.inputs();
    }
  }

  /** Scalar statements. */
  record Splice(Consumer<CodeBuffer> content) implements Effect {
    @Override
    public List<Vec> inputs() {
      return List.of();
    }
  }
}
