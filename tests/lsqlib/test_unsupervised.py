import numpy as np
from sklearn.cluster import KMeans

from lsqlib.plots.warm_up import RECORDINGS, VOICES
from lsqlib.unsupervised import k_means, whiten


def test_k_means_ends_where_scikit_learn_does():
    points = np.random.default_rng(0).normal(size=(80, 2))
    *_, (groups, centres) = k_means(points, points[:4])
    peer = KMeans(4, init=points[:4], n_init=1, tol=0).fit(points)
    np.testing.assert_array_equal(groups, peer.labels_)
    np.testing.assert_allclose(centres, peer.cluster_centers_)


def test_a_centre_with_no_points_stays_put():
    *_, (_, centres) = k_means(np.array([[0.0], [2.0]]), np.array([[0.0], [50.0]]))
    assert centres.tolist() == [[1.0], [50.0]]


def test_whitening_and_the_turn_that_the_lesson_names_recover_the_voices():
    turn = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    np.testing.assert_allclose(whiten(RECORDINGS) @ turn, VOICES[:, ::-1], atol=0.05)
