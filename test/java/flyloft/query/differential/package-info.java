/**
 * Compares Flyloft's answers with PuppetDB's. {@code StockPuppetDbIT} sends the {@code Site} to a
 * real PuppetDB and records its answers to the {@code Corpus}; {@code DifferentialTest} asks the
 * same of Flyloft. After changing the site or a query, record again with {@code RECORD_STOCK=1
 * bin/test --full StockPuppetDbIT}.
 */
package flyloft.query.differential;
