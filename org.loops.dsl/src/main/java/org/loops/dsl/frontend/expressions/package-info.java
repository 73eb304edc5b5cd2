/**
 * Types expressions, places and type names. {@code ExpressionReader} works from the leaves up,
 * {@code Operators} chooses the type of each operator, and {@code Conversions} spells out what the
 * source converts without a cast.
 */
package org.loops.dsl.frontend.expressions;
