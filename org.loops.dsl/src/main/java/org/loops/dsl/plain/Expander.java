package org.loops.dsl.plain;

import java.util.function.BiConsumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;

/** Inlines and unrolls a lowered program, which shows what each of its statements comes to. */
public interface Expander {
  Program expand(Program lowered);

  /** Tells the site and the subject of each static check that is reached. */
  void observe(Program lowered, BiConsumer<Site, Expr> subjects);
}
