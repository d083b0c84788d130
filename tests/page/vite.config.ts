/** The page without the compiler for host programs, which is most of a build's time. */
import page from '../../vite.config';

export default { ...page, plugins: page.plugins.filter(({ name }) => name !== 'host-toolchain') };
